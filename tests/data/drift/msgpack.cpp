// A workload for msgpack: pack records, unpack them, and convert them back.
#define MSGPACK_NO_BOOST
#include <cstdint>
#include <cstdio>
#include <map>
#include <msgpack.hpp>
#include <string>
#include <vector>

namespace {

std::uint64_t state = 88172645463325252;

int below(int limit) {
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return static_cast<int>(state % limit);
}

struct Reading {
  std::string place;
  double level = 0;
  std::vector<int> deltas;
  std::map<int, bool> flags;
  MSGPACK_DEFINE(place, level, deltas, flags)
};

}  // namespace

int main() {
  std::vector<Reading> readings(60);
  for (Reading& reading : readings) {
    reading = {std::string(below(12), 'x'), below(100000) / 7.0, {}, {{below(9), true}}};
    for (int n = below(12); n > 0; --n)
      reading.deltas.push_back(below(200000) - 1000);
  }
  std::size_t total = 0;
  for (int round = 0; round < 400; ++round) {
    msgpack::sbuffer bytes;
    msgpack::pack(bytes, readings);
    const msgpack::object_handle unpacked = msgpack::unpack(bytes.data(), bytes.size());
    total += unpacked.get().as<std::vector<Reading>>().size();
  }
  std::printf("%zu\n", total);
}
