package com.example.owner.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.owner.OwnerProperties;
import com.example.owner.callback.CallbackException;
import com.example.owner.callback.CallbackException.Reason;
import java.security.MessageDigest;
import org.springframework.stereotype.Component;

/** Whoever can call an owner can book its stock, so there is no start without a token. */
@Component
class Token {
  private final byte[] expected;

  Token(OwnerProperties properties) {
    var token = properties.token();
    if (token == null || !token.matches("\\S{16,}")) {
      throw new IllegalStateException("nl.owner.token needs 16 or more characters, and no space");
    }
    expected = ("Bearer " + token).getBytes(UTF_8);
  }

  /** Checks an authorization header, which may be null, in a time that says nothing about the token. */
  void check(String authorization) {
    if (authorization == null || !MessageDigest.isEqual(authorization.getBytes(UTF_8), expected)) {
      throw new CallbackException(
          Reason.UNAUTHENTICATED, "Send this owner's token; in nl-task it is owners.<name>.token");
    }
  }
}
