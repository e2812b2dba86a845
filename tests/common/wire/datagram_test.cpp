// Sealing and opening datagrams.
#include "common/wire/datagram.h"

#include <gtest/gtest.h>

#include <set>

#include "common/wire/protocol.h"

namespace drover {
namespace {

std::string key(char letter = 'k') { return {std::string(kKeyBytes, letter)}; }

TEST(Datagram, OpensOnceAndOnlyAsItWasSealed) {
  const std::string sealed = Sealer(7, key()).seal("hello").value();
  EXPECT_EQ(lane_of(sealed), 7);
  EXPECT_EQ(sealed.find("hello"), std::string::npos);
  EXPECT_FALSE(Opener(key('x')).open(sealed));

  Opener opener(key());
  for (std::size_t bit = 0; bit < 8 * sealed.size(); ++bit) {
    std::string altered = sealed;
    altered[bit / 8] = static_cast<char>(altered[bit / 8] ^ (1 << bit % 8));
    ASSERT_FALSE(opener.open(altered)) << bit;
    ASSERT_FALSE(opener.open(sealed.substr(0, bit / 8)));
  }
  EXPECT_EQ(opener.open(sealed), "hello") << "the forgeries have not moved the window";
  EXPECT_FALSE(opener.open(sealed));
}

TEST(Datagram, MayComeLateWithinTheWindowAndNoLater) {
  Sealer sealer(1, key());
  std::vector<std::string> sealed(5000);
  for (std::string& one : sealed) one = sealer.seal("x").value();
  Opener opener(key());
  for (const std::size_t fresh : {10, 5, 1033, 11, 1029, 4999, 3976}) EXPECT_TRUE(opener.open(sealed[fresh])) << fresh;
  for (const std::size_t stale : {10, 1033, 3975, 3976, 4999}) EXPECT_FALSE(opener.open(sealed[stale])) << stale;
}

TEST(Datagram, TheCounterStopsRatherThanRepeatANonce) {
  Sealer sealer(1, key(), ~0U - 3);
  Opener opener(key());
  std::set<std::string> sealed;
  for (int i = 0; i < 10; ++i) {
    if (const auto one = sealer.seal("x"); one && opener.open(*one)) sealed.insert(*one);
  }
  EXPECT_EQ(sealed.size(), 3);
  EXPECT_TRUE(sealer.exhausted());
}

TEST(Datagram, IsNeverLargerThan1200Bytes) {
  Sealer sealer(1, key());
  EXPECT_EQ(sealer.seal(std::string(1176, 'x')).value().size(), 1200);
  EXPECT_FALSE(sealer.seal(std::string(1177, 'x')));
  EXPECT_FALSE(lane_of(std::string(kMaxDatagramBytes + 1, 'x')));
}

}  // namespace
}  // namespace drover
