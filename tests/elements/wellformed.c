/* SPDX-License-Identifier: MIT */
#include "wellformed.h"

#define JSON_LINE                                                                       \
  "(?(DEFINE)"                                                                          \
  "(?<number>-?(?:0|[1-9][0-9]*+)(?:\\.[0-9]++)?(?:[eE][-+]?[0-9]++)?)"                 \
  "(?<string>\"(?:[^\"\\\\\\x00-\\x1f\\v]|\\\\[\"\\\\/bfnrt]|\\\\u[0-9a-fA-F]{4})*+\")" \
  "(?<array>\\[(?:(?&value)(?:,(?&value))*+)?\\])"                                      \
  "(?<object>\\{(?:(?&string):(?&value)(?:,(?&string):(?&value))*+)?\\})"               \
  "(?<value>(?>(?&number)|(?&string)|(?&array)|(?&object)|true|false|null))"            \
  ")\\A(?&object)\\n\\z"

gboolean
is_json_line (const gchar *text)
{
  return g_utf8_validate (text, -1, NULL) && g_regex_match_simple (JSON_LINE, text, 0, 0);
}

gboolean
is_xml (const gchar *text)
{
  static const GMarkupParser idle = { 0 };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&idle, 0, NULL, NULL);

  return g_markup_parse_context_parse (context, text, -1, NULL) &&
         g_markup_parse_context_end_parse (context, NULL);
}
