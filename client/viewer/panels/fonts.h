// The panels' fonts. They start with Latin, and take each other character from a font of the system's when it is
// needed.
#pragma once

#include <fontconfig/fontconfig.h>
#include <imgui.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace drover {

class Fonts {
 public:
  /// Loads the fonts into the current Dear ImGui context, for a screen with `scale` real pixels to each of ours.
  explicit Fonts(float scale);
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;
  ~Fonts() = default;

  /// Call this between frames. Loads the characters that `need_glyphs` has been given, and returns whether any were
  /// new.
  bool update();

 private:
  friend void need_glyphs(std::string_view text);

  /// A font of the system's, by its index in `candidates_`. The first has the most in common with Roboto.
  using Candidate = int;

  [[nodiscard]] bool is_usable(Candidate candidate) const;
  void assign(ImWchar character);
  void load();

  float scale_;
  std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> candidates_;
  ImFontGlyphRangesBuilder needed_;
  ImFontGlyphRangesBuilder assigned_;
  std::size_t glyph_count_ = 0;
  /// Pairs of a first and a last character, and then a zero. Dear ImGui keeps pointers to these.
  std::map<Candidate, std::vector<ImWchar>> ranges_;
};

/// Call this with text that may be beyond Latin. Its characters can be drawn from the next frame on.
void need_glyphs(std::string_view text);

ImFont* large_font();

}  // namespace drover
