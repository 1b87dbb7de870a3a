// hipBLAS: products of transpose(A) and B, all column-major.

enum Type { F32 = 0, F16 = 2, BF16 = 14 };

struct Matrix {
  char* address;
  int type, rows, columns, stride;

  char* at(int row, int column) const {
    return address + ((size_t)column * stride + row) * (type == F32 ? 4 : 2);
  }

  std::vector<float> widened() const {
    std::vector<float> all;
    for (int column = 0; column < columns; column++) {
      for (int row = 0; row < rows; row++) all.push_back(get(row, column));
    }
    return all;
  }

  float get(int row, int column) const {
    if (type == F32) return *(float*)at(row, column);
    if (type == F16) return *(_Float16*)at(row, column);
    return __builtin_bit_cast(float, (unsigned)*(uint16_t*)at(row, column) << 16);
  }

  void set(int row, int column, float value) const {
    const unsigned bits = __builtin_bit_cast(unsigned, value);
    if (type == F32) *(float*)at(row, column) = value;
    if (type == F16) *(_Float16*)at(row, column) = (_Float16)value;
    if (type == BF16) *(uint16_t*)at(row, column) = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
};

struct Blas : Object {
  Handle stream = 0;
};

static void multiply(Handle stream, float alpha, Matrix a, Matrix b, float beta, Matrix c) {
  require((a.type == F16 || a.type == BF16) && b.type == a.type && (c.type == a.type || c.type == F32),
          "the types are not supported");
  require(a.rows == b.rows && c.rows == a.columns && c.columns == b.columns, "the shapes differ");
  for (const Matrix& it : {a, b, c}) {
    require(it.stride >= it.rows, "a stride is too short");
    require_reachable(it.address, it.at(it.rows, it.columns - 1) - it.address);
  }
  own<Stream>(stream)->give([=] {
    const auto left = a.widened(), right = b.widened();
    for (int column = 0; column < c.columns; column++) {
      for (int row = 0; row < c.rows; row++) {
        float sum = 0;
        for (int k = 0; k < a.rows; k++) sum += left[row * a.rows + k] * right[column * a.rows + k];
        c.set(row, column, alpha * sum + (beta == 0 ? 0 : beta * c.get(row, column)));
      }
    }
  });
}

extern "C" const char* hipblasStatusToString(int status) { return hipGetErrorString(status); }
API hipblasCreate(Handle* result) { return create<Blas>(result); }
API hipblasDestroy(Handle blas) { return destroy<Blas>(blas); }
API hipblasSetAtomicsMode(Handle blas, int) { return call([&] { own<Blas>(blas); }); }
API hipblasSetStream(Handle blas, Handle stream) { return call([&] { own<Blas>(blas)->stream = stream; }); }

API hipblasGemmEx(Handle blas, int a_operation, int b_operation, int m, int n, int k, float* alpha,
                  char* a, int a_type, int a_stride, char* b, int b_type, int b_stride, float* beta,
                  char* c, int c_type, int c_stride, int sums, int algorithm) {
  return call([&] {
    require(a_operation == 112 && b_operation == 111 && sums == 2 && algorithm == 160, "the double lacks this");
    multiply(own<Blas>(blas)->stream, *alpha, {a, a_type, k, m, a_stride}, {b, b_type, k, n, b_stride},
             *beta, {c, c_type, m, n, c_stride});
  });
}
