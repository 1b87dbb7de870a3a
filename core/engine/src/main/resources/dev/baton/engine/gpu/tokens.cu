// A row of a batch, as BatchWriter.java writes it.
struct Token {
  int id;        // if negative, the token is pick ~id of the pass before
  int position;  // PADDING for a row that only fills a graph's batch
};

constexpr int PADDING = -1;
