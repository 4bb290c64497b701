import sys

from labcore.course.cli import main

sys.exit(main())
