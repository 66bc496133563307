package com.example.owner.channel;

import com.example.owner.OwnerProperties;
import java.time.Duration;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;

/** Notes in Redis that an event's handler has committed. It only saves work, so nothing here ever fails. */
@Component
class Markers {
  private static final Logger log = LoggerFactory.getLogger(Markers.class);
  private static final Duration LIFETIME = Duration.ofDays(7);

  private final StringRedisTemplate redis;
  private final String prefix;

  Markers(OwnerProperties properties, StringRedisTemplate redis) {
    this.redis = redis;
    this.prefix = "nl-task:handled:" + properties.lowerCaseName() + ":";
  }

  boolean has(String eventId) {
    return send(eventId, redis::hasKey);
  }

  void set(String eventId) {
    send(eventId, key -> redis.opsForValue().setIfAbsent(key, "1", LIFETIME));
  }

  void delete(String eventId) {
    send(eventId, redis::delete);
  }

  private boolean send(String eventId, Predicate<String> command) {
    try {
      return command.test(prefix + eventId);
    } catch (DataAccessException failure) {
      log.warn("Redis cannot be used, so {} goes on without its marker: {}", eventId, failure.getMessage());
      return false;
    }
  }
}
