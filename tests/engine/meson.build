# SPDX-License-Identifier: MIT
subdir('support')
subdir('pixels')
subdir('api')
subdir('scene')
subdir('geometry')
subdir('edge')
subdir('segment')
