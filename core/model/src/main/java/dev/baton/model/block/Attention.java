package dev.baton.model.block;

import dev.baton.model.Rope;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Grouped-query attention. The query and key norms, if any, apply to each head before RoPE. */
public record Attention(
    Heads heads,
    Rope rope,
    Linear query,
    Linear key,
    Linear value,
    Linear output,
    @Nullable Norm queryNorm,
    @Nullable Norm keyNorm,
    Merge merge)
    implements Block {

  @Override
  public <R> void forward(R input, Operators<R> ops) {
    R qkv = ops.linear(input, List.of(query, key, value));
    R queries = ops.ropeAndStore(qkv, heads, rope, queryNorm, keyNorm);
    ops.addLinear(ops.attend(queries, heads), output, merge);
  }

  @Override
  public String shape() {
    return "%d/%d heads of %d"
        .formatted(heads.count(), heads.cache().kvHeads(), heads.cache().headDim());
  }

  @Override
  public Optional<CacheSpec> cache() {
    return Optional.of(heads.cache());
  }
}
