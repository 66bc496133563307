package com.example.owner;

import java.util.Locale;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param name this owner's name in nl-task's configuration
 * @param token what nl-task must present on the grpc and feign channels
 */
@ConfigurationProperties("nl.owner")
public record OwnerProperties(String name, String token, Grpc grpc, Pulsar pulsar, TaskService taskService) {

  public record Grpc(String address, int port) {}

  public record Pulsar(
      String url,
      @DefaultValue("public") String tenant,
      @DefaultValue("default") String namespace,
      @DefaultValue("8") int concurrency) {}

  /** nl-task's gRPC address, and this owner's token there. */
  public record TaskService(String target, @DefaultValue("") String token) {}

  /** The name as topics and marker keys spell it. */
  public String lowerCaseName() {
    return name.toLowerCase(Locale.ROOT);
  }
}
