#include "common/program/http_get.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

namespace drover {

HttpReply http_get(const std::string& host, std::uint16_t port, const std::string& path,
                   std::chrono::milliseconds timeout) {
  namespace asio = boost::asio;
  namespace http = boost::beast::http;
  using asio::ip::tcp;
  using boost::system::error_code;

  const std::string request = "GET " + path + " HTTP/1.0\r\n\r\n";
  boost::beast::flat_buffer buffer;
  http::response<http::string_body> response;
  asio::io_context io;
  tcp::socket socket(io);
  error_code outcome;
  const auto endpoints = tcp::resolver(io).resolve(host, std::to_string(port), tcp::resolver::numeric_service, outcome);
  if (outcome) return {0, outcome.message()};

  outcome = asio::error::timed_out;
  asio::async_connect(socket, endpoints, [&](error_code error, const tcp::endpoint& /*endpoint*/) {
    if (!error) asio::write(socket, asio::buffer(request), error);
    if (error) {
      outcome = error;
      return;
    }
    http::async_read(socket, buffer, response, [&](error_code result, std::size_t /*bytes*/) { outcome = result; });
  });
  io.run_for(timeout);
  return outcome ? HttpReply{0, outcome.message()} : HttpReply{response.result_int(), std::move(response.body())};
}

}  // namespace drover
