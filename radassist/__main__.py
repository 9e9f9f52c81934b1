"""`python -m radassist`."""

import sys

from radassist.cli.main import main

sys.exit(main())
