package com.example.owner.channel;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.example.owner.OwnerProperties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTest {
  @ParameterizedTest
  @NullAndEmptySource
  @ValueSource(strings = {"fifteen-letters", "long enough, but with spaces"})
  void anUnusableTokenStopsTheStart(String token) {
    assertThatIllegalStateException()
        .isThrownBy(() -> new Token(new OwnerProperties("LMS", token, null, null, null)))
        .withMessageStartingWith("nl.owner.token");
  }
}
