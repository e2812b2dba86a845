#include "tests/support/relay.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

namespace drover {

class Relay::Impl : public std::enable_shared_from_this<Impl> {
 public:
  using Tcp = boost::asio::ip::tcp;
  using Error = boost::system::error_code;

  struct Passage {
    Tcp::socket near;
    Tcp::socket far;
    bool loses_welcome = false;
    bool is_dead = false;
    int answers = 0;

    void close() {
      Error ignored;
      near.close(ignored);
      far.close(ignored);
    }
  };

  Impl(boost::asio::io_context& context, std::uint16_t server_port)
      : server(boost::asio::ip::address_v4::loopback(), server_port), acceptor(context, {server.address(), 0}) {}

  void accept() {
    acceptor.async_accept([self = shared_from_this()](Error error, Tcp::socket near) {
      if (error) return;
      Tcp::socket far(near.get_executor());
      far.connect(self->server, error);
      for (Tcp::socket* socket : {&near, &far}) socket->set_option(Tcp::no_delay(true), error);
      const auto passage =
          std::make_shared<Passage>(Passage{std::move(near), std::move(far), self->welcomes_to_lose > 0});
      if (passage->loses_welcome) --self->welcomes_to_lose;
      self->passages.push_back(passage);
      self->read(passage, true);
      self->read(passage, false);
      self->accept();
    });
  }

  void read(const std::shared_ptr<Passage>& passage, bool is_from_server) {
    const auto buffer = std::make_shared<std::string>(16384, 0);
    const auto on_read = [self = shared_from_this(), passage, is_from_server, buffer](Error error, std::size_t bytes) {
      if (passage->is_dead) return;
      // The server's first bytes answer the upgrade, and it says no more until it has had the Hello.
      if (is_from_server) ++passage->answers;
      if (passage->loses_welcome && passage->answers == 2) return passage->close();
      buffer->resize(bytes);
      self->held.emplace_back([passage, is_from_server, buffer] {
        Tcp::socket& to = is_from_server ? passage->near : passage->far;
        Error ignored;
        if (buffer->empty()) to.shutdown(Tcp::socket::shutdown_send, ignored);
        boost::asio::write(to, boost::asio::buffer(*buffer), ignored);
      });
      self->pass_on();
      if (!error) self->read(passage, is_from_server);
    };
    (is_from_server ? passage->far : passage->near).async_read_some(boost::asio::buffer(*buffer), on_read);
  }

  void pass_on() {
    if (is_stalled) return;
    for (const std::function<void()>& pass : std::exchange(held, {})) pass();
  }

  Tcp::endpoint server;
  Tcp::acceptor acceptor;
  std::vector<std::shared_ptr<Passage>> passages;
  std::vector<std::function<void()>> held;
  bool is_stalled = false;
  int welcomes_to_lose = 0;
};

Relay::Relay(Network& network, std::uint16_t server_port)
    : impl_(std::make_shared<Impl>(network.context(), server_port)) {
  impl_->accept();
}

Relay::~Relay() {
  cut();
  Impl::Error ignored;
  impl_->acceptor.close(ignored);
}

std::uint16_t Relay::port() const { return impl_->acceptor.local_endpoint().port(); }
std::size_t Relay::connections() const { return impl_->passages.size(); }
void Relay::lose_welcomes(int count) { impl_->welcomes_to_lose = count; }

void Relay::cut() {
  for (const auto& passage : impl_->passages) passage->close();
}

void Relay::abandon() {
  for (const auto& passage : impl_->passages) passage->is_dead = true;
}

void Relay::set_stalled(bool is_stalled) {
  impl_->is_stalled = is_stalled;
  impl_->pass_on();
}

}  // namespace drover
