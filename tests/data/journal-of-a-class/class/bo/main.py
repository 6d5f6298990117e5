import sys

import helper

helper.answer(sys.stdin.read())
