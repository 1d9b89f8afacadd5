#pragma once

namespace ascsim {

// The cores of a launch as the timing model sees them: it asks for more steps when it runs short.
class RoundSource {
 public:
  virtual ~RoundSource() = default;
  // Gives every core one turn; their steps reach the observers. False once the launch is over, for whatever reason.
  virtual bool run_round() = 0;
};

}  // namespace ascsim
