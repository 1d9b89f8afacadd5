ascsim_layer(ascsim_traces ascsim_report)
ascsim_optimise_lightly(ascsim_traces)

# The HTML report is page/page.html with its style and scripts put in, as one string.
set(page_scripts data dom source findings rows painter timeline breakdown layout patch cases coverage main)
list(TRANSFORM page_scripts REPLACE ".+" "page/\\0.js")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.html page/page.css ${page_scripts})
foreach(script IN LISTS page_scripts)
  file(READ ${script} text)
  string(APPEND PAGE_SCRIPT "${text}")
endforeach()
file(READ page/page.css PAGE_STYLE)
file(READ page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page_template.h @ONLY CONTENT [[
#pragma once
inline constexpr char kPageTemplate[] = R"ascsim_page(@page@)ascsim_page";
]])
target_include_directories(ascsim_traces PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
