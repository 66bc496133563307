package com.example.owner.channel;

import com.example.owner.OwnerProperties;
import com.example.owner.callback.CallbackRouter;
import com.example.owner.client.TaskService;
import com.google.protobuf.InvalidProtocolBufferException;
import jakarta.annotation.PreDestroy;
import nl.task.v1.TaskCallback;
import org.apache.pulsar.client.api.Consumer;
import org.apache.pulsar.client.api.Message;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.PulsarClientException;
import org.apache.pulsar.client.api.SubscriptionInitialPosition;
import org.apache.pulsar.client.api.SubscriptionType;
import org.apache.pulsar.client.impl.MultiplierRedeliveryBackoff;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** The mq channel: consumes this owner's Pulsar topic. */
@Component
@ConditionalOnProperty("nl.owner.pulsar.url")
class MqChannel {
  private static final Logger log = LoggerFactory.getLogger(MqChannel.class);

  private final String topic;
  private final PulsarClient client;
  private final TaskService tasks;
  private final FiveSteps steps;

  MqChannel(OwnerProperties properties, Markers markers, CallbackRouter router) throws PulsarClientException {
    var pulsar = properties.pulsar();
    topic = "persistent://%s/%s/nl-task-callback-%s"
        .formatted(pulsar.tenant(), pulsar.namespace(), properties.lowerCaseName());
    client = PulsarClient.builder().serviceUrl(pulsar.url()).listenerThreads(pulsar.concurrency()).build();
    tasks = new TaskService(properties.taskService().target(), properties.taskService().token());
    steps = new FiveSteps(tasks, markers, router);
  }

  @EventListener(ApplicationStartedEvent.class)
  void subscribe() throws PulsarClientException {
    client.newConsumer()
        .topic(topic)
        .subscriptionName("nl-task")
        .subscriptionType(SubscriptionType.Key_Shared)
        .subscriptionInitialPosition(SubscriptionInitialPosition.Earliest)
        // Unless set, a nacked message comes back after a minute.
        .negativeAckRedeliveryBackoff(MultiplierRedeliveryBackoff.builder().minDelayMs(1000).maxDelayMs(30_000).build())
        .messageListener(this::take)
        .subscribe();
  }

  /** What is not acked by now is delivered again, and the inbox knows what was booked. */
  @PreDestroy
  void stop() throws PulsarClientException {
    client.close();
    tasks.close();
  }

  private void take(Consumer<byte[]> consumer, Message<byte[]> message) {
    try {
      steps.confirm(TaskCallback.parseFrom(message.getData()));
    } catch (InvalidProtocolBufferException fault) {
      log.warn("Dropped message {}, which is no callback: {}", message.getMessageId(), fault.getMessage());
    } catch (RuntimeException failure) {
      log.warn("The callback of task {} will be tried again: {}", message.getKey(), failure.getMessage());
      consumer.negativeAcknowledge(message);
      return;
    }
    consumer.acknowledgeAsync(message);
  }
}
