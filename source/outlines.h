// The outlines of a set of sources, each made when it is first asked for.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "source/outline.h"
#include "source/source_texts.h"

namespace ascsim::tool {

class Outlines {
 public:
  // `texts` must outlive this.
  explicit Outlines(const SourceTexts& texts) : texts_(texts) {}

  const SourceTexts& texts() const { return texts_; }

  // Null for a file that is not among the sources.
  const Outline* of(const std::string& file) {
    const auto text = texts_.find(file);
    return text != texts_.end() ? &outlines_.try_emplace(file, text->second).first->second : nullptr;
  }

  // Calls visit(file, outline) for the files that have `word` anywhere in them.
  template <class Visit>
  void for_each_with(std::string_view word, const Visit& visit) {
    for (const auto& [file, text] : texts_) {
      if (text.find(word) != std::string::npos) visit(file, *of(file));
    }
  }

 private:
  const SourceTexts& texts_;
  std::map<std::string, Outline> outlines_;
};

}  // namespace ascsim::tool
