foreach name : ['survey', 'mean', 'team']
  test('frame-' + name, executable(name, name + '.c', dependencies: scene_dep), suite: 'engine', timeout: 60)
endforeach
