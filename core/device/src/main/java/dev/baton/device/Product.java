package dev.baton.device;

/**
 * The shape of {@code output[rows][outputs] = input[rows][inputs] *
 * transpose(weights[outputs][inputs])}. Matrices are dense and row-major, and sums are kept in 32
 * bits.
 *
 * @param operands the format of the input and the weights
 * @param result the format of the output: that of the operands, or F32
 */
public record Product(int rows, int inputs, int outputs, Precision operands, Precision result) {
  public Product withRows(int count) {
    return new Product(count, inputs, outputs, operands, result);
  }
}
