// What the sockets let in: connections, origins and JSON.
#include "server/net/connection_limiter.h"

#include <gmock/gmock.h>

#include "drover/v1/messages.pb.h"
#include "server/net/json_reader.h"
#include "server/net/origins.h"
#include "server/net/trusted_proxies.h"

namespace drover {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;
using Permits = std::vector<std::unique_ptr<ConnectionLimiter::Permit>>;

TEST(ConnectionLimiter, TheOldestUnfinishedHandshakeGivesWayAndAClientNeverDoes) {
  NetCounters counters;
  ConnectionLimiter limiter({.handshakes = 2}, counters);
  Permits permits;
  std::vector<int> evicted;
  for (int i = 0; i < 5; ++i) {
    permits.emplace_back(limiter.admit("a"))->begin_handshake([&evicted, i] { evicted.push_back(i); });
    if (i == 0) permits.back()->end_handshake();
  }
  EXPECT_THAT(evicted, ElementsAre(1, 2));
  EXPECT_EQ(counters.total(RejectReason::kTooManyHandshakes), 2);
}

TEST(ConnectionLimiter, AnIdleConnectionGivesWayToOneFromItsOwnAddress) {
  NetCounters counters;
  ConnectionLimiter limiter({.per_address = 1}, counters);
  bool is_closed = false;
  const auto idle = limiter.admit("a");
  idle->begin_idling([&] { is_closed = true; });
  EXPECT_FALSE(limiter.admit("b")->is_over_address_limit());
  EXPECT_FALSE(is_closed);
  EXPECT_FALSE(limiter.admit("a")->is_over_address_limit());
  EXPECT_TRUE(is_closed);
}

TEST(TrustedProxies, BelieveOnlyWhatATrustedProxyWrote) {
  const TrustedProxies proxies("127.0.0.1, 10.0.0.0/8 2001:db8::/32");
  EXPECT_EQ(proxies.client_of("::ffff:127.0.0.1", "1.1.1.1, 192.0.2.7:80 ,10.2.3.4"), "192.0.2.7");
  EXPECT_EQ(proxies.client_of("2001:db8::1", "[2001:db9::7]:443"), "2001:db9::7");
  EXPECT_EQ(proxies.client_of("11.0.0.1", "192.0.2.7"), "11.0.0.1");
  EXPECT_EQ(proxies.client_of("127.0.0.1", "192.0.2.7, unknown"), "127.0.0.1");
  EXPECT_EQ(TrustedProxies().client_of("127.0.0.1", "192.0.2.7"), "127.0.0.1");
  for (const char* bad : {"proxy.example", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8x"})
    EXPECT_THROW(TrustedProxies{bad}, std::invalid_argument) << bad;
}

TEST(ConnectionLimiter, FullOfClientsItTurnsANewcomerAwayUntilOneLeaves) {
  NetCounters counters;
  ConnectionLimiter limiter({.total = 1}, counters);
  std::unique_ptr<ConnectionLimiter::Permit> client = limiter.admit("a");
  EXPECT_FALSE(limiter.admit("b"));
  client.reset();
  EXPECT_TRUE(limiter.admit("b"));
}

TEST(ConnectionLimiter, OneAddressCanHoldOnlyAFewPastItsLimitAndOthersGetIn) {
  NetCounters counters;
  ConnectionLimiter limiter({.per_address = 2}, counters);
  Permits permits(100);
  std::ranges::generate(permits, [&] { return limiter.admit("a"); });
  EXPECT_FALSE(permits[1]->is_over_address_limit());
  EXPECT_TRUE(permits[2]->is_over_address_limit());
  EXPECT_EQ(std::count(permits.begin(), permits.end(), nullptr), 90);
  EXPECT_FALSE(limiter.admit("b")->is_over_address_limit());
  permits.clear();
  EXPECT_FALSE(limiter.admit("a")->is_over_address_limit());
}

TEST(Origins, MatchWholeAsABrowserWritesThem) {
  const Origins origins("HTTPS://Game.example:443/, http://localhost:8080\r\n");
  for (const char* good : {"https://game.example", "http://localhost:8080", ""})
    EXPECT_TRUE(origins.allow(good)) << good;
  for (const char* bad : {"http://game.example", "https://game.example.org", "http://localhost", "null"})
    EXPECT_FALSE(origins.allow(bad)) << bad;
  EXPECT_TRUE(Origins("").allow("https://any.example"));
  for (const char* bad : {"game.example", "https://game.example/play", "https://*.example", "*"})
    EXPECT_THROW(Origins{bad}, std::invalid_argument) << bad;
}

TEST(JsonForm, TakesBothSpellingsOfAFieldAndWhatEditorsAdd) {
  for (const char* text :
       {R"({"hello":{"protocol_version":1}})", "\xef\xbb\xbf{\"hello\":{\"protocolVersion\":1}}\r\n"}) {
    v1::ClientMessage message;
    EXPECT_EQ(read_json(text, message), std::nullopt);
    EXPECT_EQ(message.hello().protocol_version(), 1);
  }
}

TEST(JsonForm, NamesWhatIsWrong) {
  const std::string deep = R"({"spawn":{"at":)" + std::string(1'000'000, '[');
  for (const auto& [text, words] :
       std::map<std::string, std::string>{{R"({"paus":{}})", "paus"},
                                          {R"({"step":{"ticks":-1}})", "ticks"},
                                          {R"({"pause":{}} x)", "not valid JSON"},
                                          {"{\"say\":{\"text\":\"\xff\"}}", "not valid JSON"},
                                          {"", "not valid JSON"},
                                          {"[]", "must be an object"},
                                          {deep, "limit of 24 levels"}}) {
    v1::Command command;
    EXPECT_THAT(read_json(text, command), Optional(HasSubstr(words)));
  }
}

}  // namespace
}  // namespace drover
