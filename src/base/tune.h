#pragma once
#include <stdlib.h>
#if 0
#define TUNE(name, value) (value)
#else
#define TUNE(name, value) ({ static float v_; static int k_; if (!k_) { const char *e_ = getenv (#name); v_ = e_ ? atof (e_) : (value); k_ = 1; } v_; })
#endif
