#pragma once

#include <boost/dynamic_bitset.hpp>
#include <cstddef>
#include <stdexcept>
#include <utility>
#include <vector>

namespace ascsim::random_programs {

// A moment: an instruction is issued, starts or finishes, or a flag fires.
using Node = size_t;

class Graph {
 public:
  Node add() {
    before_.emplace_back();
    return before_.size() - 1;
  }
  void edge(Node from, Node to) { before_[to].push_back(from); }

  bool leads(Node from, Node to) { return from == to || ancestors(to)[from]; }

 private:
  const boost::dynamic_bitset<>& ancestors(Node node) {
    ancestors_.resize(before_.size());
    open_.resize(before_.size());
    if (!ancestors_[node].empty()) return ancestors_[node];
    if (open_[node]) throw std::logic_error("the program deadlocks");
    open_[node] = true;
    boost::dynamic_bitset<> all(before_.size());
    for (const Node earlier : before_[node]) (all |= ancestors(earlier)).set(earlier);
    return ancestors_[node] = std::move(all);
  }

  std::vector<std::vector<Node>> before_;
  std::vector<boost::dynamic_bitset<>> ancestors_;
  std::vector<bool> open_;
};

}  // namespace ascsim::random_programs
