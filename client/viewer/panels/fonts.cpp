#include "client/viewer/panels/fonts.h"

#include <filesystem>

#include "client/viewer/compat/imgui_versions.h"

namespace drover {
namespace {

/// Beyond this many characters the fonts take no more, since other players choose some of the text.
constexpr std::size_t kMaxGlyphs = 5000;

FcFontSet* sort_system_fonts() {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): fontconfig's text is unsigned
  const auto* name = reinterpret_cast<const FcChar8*>("Roboto,DejaVu Sans,sans-serif:regular");
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(FcNameParse(name), FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  FcFontSet* sorted = FcFontSort(nullptr, wanted.get(), FcFalse, nullptr, &result);
  return sorted != nullptr ? sorted : FcFontSetCreate();
}

FcPattern* font_at(const FcFontSet& fonts, int index) { return std::span(fonts.fonts, fonts.nfont)[index]; }

std::filesystem::path file_of(const FcPattern* font) {
  FcChar8* file = nullptr;
  if (FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch) return {};
  return reinterpret_cast<const char*>(file);  // NOLINT(cppcoreguidelines-pro-type-reinterpret-cast): as above
}

bool has_character(const FcPattern* font, ImWchar character) {
  FcCharSet* characters = nullptr;
  return FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
         FcCharSetHasChar(characters, character) == FcTrue;
}

}  // namespace

Fonts::Fonts(float scale) : scale_(kImguiScalesFonts ? 1 : scale), candidates_(sort_system_fonts(), FcFontSetDestroy) {
  static constexpr std::array<ImWchar, 7> kLatinAndPunctuation{0x20, 0x7e, 0xa0, 0xff, 0x2013, 0x2026, 0};
  ImGui::GetIO().UserData = this;
  needed_.AddRanges(kLatinAndPunctuation.data());
  update();
  scale_all_text(1 / scale_);
}

/// Dear ImGui reads only outlines, in these files.
bool Fonts::is_usable(Candidate candidate) const {
  const FcPattern* font = font_at(*candidates_, candidate);
  FcBool has_outlines = FcFalse;
  FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
  const std::filesystem::path file = file_of(font);
  std::error_code ignored;
  return has_outlines == FcTrue && is_regular_file(file, ignored) &&
         (file.extension() == ".ttf" || file.extension() == ".otf" || file.extension() == ".ttc");
}

void Fonts::assign(ImWchar character) {
  for (Candidate candidate = 0; candidate < candidates_->nfont; ++candidate) {
    if (!has_character(font_at(*candidates_, candidate), character) || !is_usable(candidate)) continue;
    std::vector<ImWchar>& ranges = ranges_.try_emplace(candidate, 1, ImWchar{0}).first->second;
    ranges.insert(ranges.end() - 1, {character, character});
    ++glyph_count_;
    return;
  }
}

bool Fonts::update() {
  if (glyph_count_ >= kMaxGlyphs || std::ranges::equal(needed_.UsedChars, assigned_.UsedChars)) return false;
  const std::size_t count_before = glyph_count_;
  for (unsigned character = ' '; character <= IM_UNICODE_CODEPOINT_MAX && glyph_count_ < kMaxGlyphs; ++character) {
    if (needed_.GetBit(character) && !assigned_.GetBit(character)) assign(static_cast<ImWchar>(character));
  }
  assigned_ = needed_;
  if (glyph_count_ == count_before && !ImGui::GetIO().Fonts->Fonts.empty()) return false;
  load();
  return true;
}

void Fonts::load() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  for (const float pixels : {15.F, 22.F}) {
    ImFontConfig config;
    config.SizePixels = pixels * scale_;
    config.RasterizerMultiply = 1.25F;  // light strokes on a dark ground look thinner than they are
    if (ranges_.empty()) atlas.AddFontDefault(&config);
    for (const auto& [candidate, ranges] : ranges_) {
      const FcPattern* font = font_at(*candidates_, candidate);
      int index = 0;
      FcPatternGetInteger(font, FC_INDEX, 0, &index);
      config.FontNo = index % 0x10000;  // the rest numbers the instances of a variable font
      atlas.AddFontFromFileTTF(file_of(font).c_str(), config.SizePixels, &config, ranges.data());
      config.MergeMode = true;
    }
  }
}

void need_glyphs(std::string_view text) {
  if (text.empty()) return;
  static_cast<Fonts*>(ImGui::GetIO().UserData)
      ->needed_.AddText(std::to_address(text.begin()), std::to_address(text.end()));
}

ImFont* large_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

}  // namespace drover
