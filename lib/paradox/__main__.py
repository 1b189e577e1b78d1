import sys

from paradox.cli import main

sys.exit(main())
