// Streams, events and graphs.

using Work = std::function<void()>;

struct Capture : Object {
  std::vector<Work> work;
};

struct Graph : Object {
  std::vector<Work> work;
};

struct Stream : Object {
  std::deque<Work> queue;
  size_t done = 0;
  std::shared_ptr<Capture> capture;

  size_t end() const { return done + queue.size(); }

  void give(Work work) { capture ? capture->work.push_back(work) : queue.push_back(work); }

  void run_to(size_t mark) {
    for (; done < mark; done++, queue.pop_front()) queue.front()();
  }

  // Work is never ready at the first asking.
  void query(size_t mark) {
    require(!capture, "the stream is being captured");
    if (done >= mark) return;
    run_to(mark);
    throw int(NOT_READY);
  }
};

struct Event : Object {
  std::shared_ptr<Stream> stream;
  size_t mark = 0;
};

static void finish_all_work() {
  for (auto& [_, object] : objects) {
    if (auto stream = dynamic_cast<Stream*>(object.get())) stream->run_to(stream->end());
  }
}

API hipStreamCreateWithFlags(Handle* result, unsigned flags) {
  return flags == 1 ? create<Stream>(result) : INVALID_VALUE;
}

API hipStreamQuery(Handle stream) {
  return call([&] { own<Stream>(stream)->query(own<Stream>(stream)->end()); });
}

API hipStreamDestroy(Handle stream) {
  return call([&] { own<Stream>(stream)->run_to(own<Stream>(stream)->end()), objects.erase(stream); });
}

API hipMemcpyAsync(char* target, const char* source, size_t bytes, int kind, Handle stream) {
  return call([&] {
    require(kind == 4, "the kind of copy must be left to the addresses");
    count_copy(holding(target, bytes), holding(source, bytes));
    own<Stream>(stream)->give([=] { memcpy(target, source, bytes); });
  });
}

API hipEventCreateWithFlags(Handle* result, unsigned flags) {
  return flags == 2 ? create<Event>(result) : INVALID_VALUE;
}

API hipEventDestroy(Handle event) { return destroy<Event>(event); }

API hipEventRecord(Handle handle, Handle stream) {
  return call([&] {
    auto event = own<Event>(handle);
    event->stream = own<Stream>(stream);
    event->mark = event->stream->end();
  });
}

API hipEventQuery(Handle handle) {
  return call([&] {
    if (auto event = own<Event>(handle); event->stream) event->stream->query(event->mark);
  });
}

API hipStreamWaitEvent(Handle stream, Handle handle, unsigned flags) {
  return call([&] {
    require(flags == 0, "flags must be 0");
    auto event = of_any_device<Event>(handle);
    own<Stream>(stream)->give([other = event->stream, mark = event->mark] {
      if (other) other->run_to(mark);
    });
  });
}

API hipStreamBeginCapture(Handle stream, int mode) {
  return call([&] {
    require(mode == 1, "another thread's call would spoil a capture of this mode");
    require(!own<Stream>(stream)->capture, "the stream is being captured");
    own<Stream>(stream)->capture = std::make_shared<Capture>();
  });
}

API hipStreamEndCapture(Handle stream, Handle* result) {
  return call([&] {
    require(own<Stream>(stream)->capture != nullptr, "the stream is not being captured");
    *result = add(std::move(own<Stream>(stream)->capture));
  });
}

API hipGraphInstantiateWithFlags(Handle* result, Handle capture, uint64_t) {
  return call([&] {
    auto graph = std::make_shared<Graph>();
    graph->work = own<Capture>(capture)->work;
    *result = add(graph);
  });
}

API hipGraphLaunch(Handle graph, Handle stream) {
  return call([&] {
    for (const Work& work : own<Graph>(graph)->work) own<Stream>(stream)->give(work);
  });
}

API hipGraphDestroy(Handle capture) { return destroy<Capture>(capture); }
API hipGraphExecDestroy(Handle graph) { return destroy<Graph>(graph); }
