package dev.baton.protocol.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both ends in memory, so that the addresses can be any, and every byte between them is seen. */
class HandshakeTest {
  private static final String TOKEN = "5e".repeat(32);
  private static final Trust CLUSTER = Trust.of(TOKEN, Encryption.ON);
  private static final String PROMPT = "a private prompt";
  private static final String LOOPBACK = "127.0.0.1";
  private static final String REMOTE = "192.0.2.1";

  private final StringBuilder sentByClient = new StringBuilder();

  @Test
  void onLoopbackAProvedConnectionIsPlain() throws Exception {
    EmbeddedChannel node = node(LOOPBACK, 8100, CLUSTER);

    connect(client(LOOPBACK), node);

    assertThat(ServerHandshake.isProved(node)).isTrue();
    assertThat(heardBy(node)).isEqualTo(PROMPT);
    assertThat(sentByClient).contains(PROMPT).doesNotContain(TOKEN);
  }

  @Test
  void beyondLoopbackItIsEncrypted() throws Exception {
    assertEncrypted(client(REMOTE), node(REMOTE, 8100, CLUSTER));
  }

  @ParameterizedTest
  @ValueSource(strings = {LOOPBACK, REMOTE})
  void throughAForwarderOnLoopbackItIsEncrypted(String nodeHost) throws Exception {
    assertEncrypted(client(LOOPBACK), node(nodeHost, 9100, CLUSTER));
  }

  @ParameterizedTest
  @ValueSource(strings = {LOOPBACK, REMOTE})
  void aNodeWithAnotherTokenHearsNothing(String host) throws Exception {
    assertRefused(host, Trust.of("a-chosen-token", Encryption.ON), Mismatch.TOKEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {LOOPBACK, REMOTE})
  void aNodeWithEncryptionOffCannotTalkAClientOutOfIt(String host) throws Exception {
    assertRefused(host, Trust.of(TOKEN, Encryption.OFF), Mismatch.NODE_IS_PLAIN);
  }

  @Test
  void whatOpenedOneConnectionOpensNoOther() throws Exception {
    connect(client(LOOPBACK), node(LOOPBACK, 8100, CLUSTER));
    EmbeddedChannel later = node(LOOPBACK, 8100, CLUSTER);

    later.writeInbound(Unpooled.copiedBuffer(sentByClient, ISO_8859_1));

    assertThat(ServerHandshake.isProved(later)).isFalse();
    assertThat(heardBy(later)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "!half a challenge", "GET /live"})
  void aCallerThatProvesNothingIsDroppedAtTheDeadline(String said) throws Exception {
    EmbeddedChannel node = node(REMOTE, 8100, CLUSTER);
    node.writeInbound(Unpooled.copiedBuffer(said, ISO_8859_1));
    assertThat(node.isOpen()).isTrue();

    assertThat(outlastsTheDeadline(node)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {LOOPBACK, REMOTE})
  void aProvedConnectionHasNoDeadline(String host) throws Exception {
    EmbeddedChannel node = node(host, 8100, CLUSTER);
    connect(client(host), node);

    assertThat(outlastsTheDeadline(node)).isTrue();
  }

  @Test
  void withEncryptionOffNoConnectionHasADeadline() throws Exception {
    assertThat(outlastsTheDeadline(node(REMOTE, 8100, Trust.of(TOKEN, Encryption.OFF)))).isTrue();
  }

  @Test
  void withEncryptionOffTheHeaderIsNotTheTokenAndOpensOnlySuchNodes() {
    Trust mesh = Trust.of(TOKEN, Encryption.OFF);
    String header = mesh.header().orElseThrow();

    assertThat(header).doesNotContain(TOKEN);
    assertThat(mesh.admits(header)).isTrue();
    assertThat(mesh.admits("Bearer " + TOKEN)).isFalse();
    assertThat(CLUSTER.admits(header)).isFalse();
  }

  private static boolean outlastsTheDeadline(EmbeddedChannel node) {
    node.advanceTimeBy(Handshake.DEADLINE.toSeconds(), TimeUnit.SECONDS);
    node.runPendingTasks();
    return node.isOpen();
  }

  private void assertEncrypted(EmbeddedChannel client, EmbeddedChannel node) throws Exception {
    connect(client, node);
    assertThat(ServerHandshake.isProved(node)).isTrue();
    assertThat(heardBy(node)).isEqualTo(PROMPT);
    assertThat(sentByClient).doesNotContain(PROMPT);
  }

  private void assertRefused(String host, Trust trust, Mismatch why) throws Exception {
    EmbeddedChannel node = node(host, 8100, trust);
    assertThatThrownBy(() -> connect(client(host), node)).hasMessage(why.message());
    assertThat(ServerHandshake.isProved(node)).isFalse();
    assertThat(sentByClient).doesNotContain(PROMPT);
  }

  /** It sends the prompt as soon as it is let. */
  private static EmbeddedChannel client(String host) throws Exception {
    EmbeddedChannel channel = channel(host, 40_000, 8100);
    ClientHandshake.addTo(channel, CLUSTER);
    channel
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelActive(ChannelHandlerContext context) {
                var _ = context.writeAndFlush(Unpooled.copiedBuffer(PROMPT, ISO_8859_1));
              }
            });
    channel.register();
    return channel;
  }

  private static EmbeddedChannel node(String host, int port, Trust trust) throws Exception {
    EmbeddedChannel channel = channel(host, port, 40_000);
    ServerHandshake.addTo(channel, trust);
    channel.register();
    return channel;
  }

  private static EmbeddedChannel channel(String host, int localPort, int remotePort) {
    return new EmbeddedChannel(false, false) {
      @Override
      protected SocketAddress localAddress0() {
        return new InetSocketAddress(host, localPort);
      }

      @Override
      protected SocketAddress remoteAddress0() {
        return new InetSocketAddress(host, remotePort);
      }
    };
  }

  private void connect(EmbeddedChannel client, EmbeddedChannel node) {
    while (!client.outboundMessages().isEmpty()) {
      for (ByteBuf bytes; (bytes = client.readOutbound()) != null; ) {
        sentByClient.append(bytes.toString(ISO_8859_1));
        if (node.isOpen()) {
          node.writeInbound(bytes);
        }
      }
      for (ByteBuf bytes; (bytes = node.readOutbound()) != null; ) {
        client.writeInbound(bytes);
      }
    }
  }

  private static String heardBy(EmbeddedChannel node) {
    StringBuilder heard = new StringBuilder();
    for (ByteBuf bytes; (bytes = node.readInbound()) != null; ) {
      heard.append(bytes.toString(ISO_8859_1));
    }
    return heard.toString();
  }
}
