# SPDX-License-Identifier: MIT
# Meson's own Python, which is the system's and so sees the system's PyGObject.
python = import('python').find_installation()
docs_env = {
  'GST_PLUGIN_PATH': plugin_build_dir,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'XDG_DATA_HOME': meson.current_build_dir(),
}

docs_tests = {
  'examples': [examples_build_dir],
  'launch_lines': [],
  'live_recipes': [],
  'recipe_results': [],
  'reference': [],
}
foreach name, args : docs_tests
  test(name, python,
    args: ['-B', files(name + '.py'), args],
    suite: 'docs',
    depends: [plugin, examples],
    env: docs_env,
    timeout: 600,
  )
endforeach
