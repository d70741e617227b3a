/* SPDX-License-Identifier: MIT */
/* Judges of what relaxexport writes. The fuzzer uses them too. */
#pragma once

#include <glib.h>

/* One object by RFC 8259, in UTF-8 and without spaces, and then the only line break. */
gboolean is_json_line (const gchar *text);

gboolean is_xml (const gchar *text);
