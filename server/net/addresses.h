// IP addresses as the limits and the log see them.
#pragma once

#include <boost/asio/ip/tcp.hpp>

namespace drover {

/// An IPv4 address, if this is one in IPv6's form.
boost::asio::ip::address unmapped(const boost::asio::ip::address& address);

/// What counts as one address for the limit. One IPv6 host can choose from a whole /64, so that prefix is used.
std::string address_group(const boost::asio::ip::address& address);

/// `HOST:PORT`, with an IPv6 host in brackets.
std::string to_text(const boost::asio::ip::tcp::endpoint& endpoint);

}  // namespace drover
