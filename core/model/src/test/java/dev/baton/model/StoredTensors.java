package dev.baton.model;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** The content of a safetensors file, to be changed and saved again. */
final class StoredTensors {
  record Entry(ObjectNode header, byte[] data) {}

  final Map<String, Entry> byName = new TreeMap<>();

  void save(Path file) throws IOException {
    ObjectNode header = JsonFile.JSON.createObjectNode();
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    byName.forEach((name, entry) -> {
      ObjectNode placed = entry.header().deepCopy();
      placed.putArray("data_offsets").add(data.size()).add(data.size() + entry.data().length);
      header.set(name, placed);
      data.writeBytes(entry.data());
    });
    byte[] json = JsonFile.JSON.writeValueAsBytes(header);
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(json.length).array());
      out.write(json);
      data.writeTo(out);
    }
  }
}
