package dev.baton.router.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Traffic;
import dev.baton.protocol.Wire;
import dev.baton.protocol.cost.ChunkOverhead;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

class WireFuzzTest {
  private static final Map<Class<?>, Object> SIMPLE =
      Map.ofEntries(
          Map.entry(String.class, "a"),
          Map.entry(boolean.class, false),
          Map.entry(URI.class, URI.create("http://127.0.0.1:1")),
          Map.entry(Duration.class, Duration.ofSeconds(1)),
          Map.entry(int[].class, new int[] {1}),
          Map.entry(Instant.class, Instant.EPOCH),
          Map.entry(Curve.class, Curve.line(1, 1)),
          Map.entry(ChunkOverhead.class, ChunkOverhead.NONE),
          Map.entry(Traffic.class, Traffic.NONE),
          Map.entry(RoleStatus.Source.class, RoleStatus.Source.CLUSTER),
          Map.entry(Grammar.class, new Grammar(new int[] {0, 1, 'a'})));

  static Stream<Class<?>> messages() {
    return Stream.of(
            DecodeOrder.class,
            GenerationEvent.class,
            Introduction.class,
            NodeStatus.class,
            RoleOrder.class,
            RoleAnswer.class,
            CacheEvent.class,
            LendOrder.class,
            LendEvent.class,
            LenderCard.class,
            LeaseId.class,
            Commit.class)
        .flatMap(
            type -> type.isSealed() ? Stream.of(type.getPermittedSubclasses()) : Stream.of(type));
  }

  @ParameterizedTest
  @MethodSource("messages")
  void aDamagedMessageIsWholeOrRefused(Class<?> type) {
    JsonNode valid = Wire.JSON.valueToTree(sample(type));
    Fuzz.run(
        1000,
        mutator -> mutator.json(valid),
        bytes -> {
          Object message = Wire.JSON.readValue(bytes, type);
          if (message != null) { // the text "null"
            assertWhole(message);
          }
        },
        JacksonException.class);
  }

  private static void assertWhole(Object value) throws ReflectiveOperationException {
    assertThat(value).isNotNull();
    if (value instanceof Map<?, ?> map) {
      assertWhole(map.values());
    } else if (value instanceof Iterable<?> items) {
      for (Object item : items) {
        assertWhole(item);
      }
    } else if (value instanceof Record) {
      for (RecordComponent field : value.getClass().getRecordComponents()) {
        Object held = field.getAccessor().invoke(value);
        if (held != null || !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          assertWhole(held);
        }
      }
    }
  }

  /** A value with every field set, so that a new field is fuzzed too. */
  private static Object sample(Type type) {
    if (type instanceof ParameterizedType generic) {
      List<Object> parts =
          Stream.of(generic.getActualTypeArguments()).map(WireFuzzTest::sample).toList();
      return parts.size() == 1 ? parts : Map.of(parts.getFirst(), parts.getLast());
    }
    Class<?> plain = (Class<?>) type;
    if (SIMPLE.containsKey(plain)) {
      return SIMPLE.get(plain);
    } else if (plain.isEnum()) {
      return plain.getEnumConstants()[0];
    } else if (plain.isSealed()) {
      return sample(plain.getPermittedSubclasses()[0]);
    } else if (plain.isRecord()) {
      return record(plain);
    }
    return Wire.JSON.convertValue(1, plain);
  }

  private static Object record(Class<?> type) {
    RecordComponent[] fields = type.getRecordComponents();
    try {
      return type.getConstructor(
              Arrays.stream(fields).map(RecordComponent::getType).toArray(Class<?>[]::new))
          .newInstance(
              Arrays.stream(fields).map(field -> sample(field.getGenericType())).toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("add a sample of " + type + " to SIMPLE", e);
    }
  }
}
