# SPDX-License-Identifier: MIT
shared_module('describe', 'describe.c', dependencies: engine_internals_dep)
