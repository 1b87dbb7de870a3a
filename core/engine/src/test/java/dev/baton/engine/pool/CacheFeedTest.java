package dev.baton.engine.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheFeedTest {
  private static final int BLOCKS = 2 * CacheEvent.MAX_HASHES + 1;

  /** What a router makes of one stream. */
  private static final class Replica implements Consumer<CacheEvent> {
    final Set<BlockHash> hashes = new HashSet<>();
    final List<CacheEvent> events = new ArrayList<>();
    final CacheFeed.Subscriber subscriber = new CacheFeed.Subscriber("node", this);

    @Override
    public void accept(CacheEvent event) {
      assertThat(event.sequence()).isEqualTo(events.size());
      events.add(event);
      event.stored().forEach(hash -> assertThat(hashes.add(hash)).isTrue());
      event.removed().forEach(hash -> assertThat(hashes.remove(hash)).isTrue());
    }
  }

  private final CacheFeed feed = new CacheFeed();
  private final BlockPool pool = new BlockPool(0, BLOCKS, feed);

  @Test
  void aSnapshotComesInPiecesAndOnlyTheLastSaysThatItIsWhole() {
    assertThat(subscribe().events).extracting(CacheEvent::whole).containsExactly(true);
    IntStream.range(0, BLOCKS).forEach(this::cache);

    Replica late = subscribe();

    assertThat(late.events).extracting(CacheEvent::whole).containsExactly(false, false, true);
    assertThat(late.hashes).hasSize(BLOCKS);
  }

  @Test
  void everySubscriberKnowsJustWhatThePoolCanReuse() {
    Random random = new Random(3);
    List<Replica> replicas = new ArrayList<>();
    for (int round = 0; round < 12; round++) {
      random.ints(random.nextInt(100), 0, 3 * BLOCKS).forEach(this::cache);
      replicas.add(subscribe());
      random.ints(random.nextInt(3 * BLOCKS), 0, 3 * BLOCKS).forEach(this::cache);
      feed.flush();

      for (Replica replica : replicas) {
        assertThat(replica.hashes.equals(replicas.getFirst().hashes)).isTrue();
      }
      Set<BlockHash> known = replicas.getLast().hashes;
      assertThat(known.size()).isEqualTo(pool.counts().cached());
      assertThat(known).allMatch(pool::has);
    }
  }

  @Test
  void oneThatHasLeftHearsNoMore() {
    Replica gone = subscribe();
    feed.unsubscribe(gone.subscriber);

    cache(1);
    feed.flush();

    assertThat(gone.events).hasSize(1);
  }

  private Replica subscribe() {
    Replica replica = new Replica();
    feed.subscribe(replica.subscriber);
    return replica;
  }

  private void cache(int content) {
    BlockHash hash = new BlockHash(1, content);
    int block = pool.take();
    pool.publish(block, hash);
    pool.release(block);
  }
}
