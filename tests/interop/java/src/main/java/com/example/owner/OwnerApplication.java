package com.example.owner;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

@SpringBootApplication
@ConfigurationPropertiesScan
public class OwnerApplication {
  public static void main(String[] args) {
    SpringApplication.run(OwnerApplication.class, args);
  }
}
