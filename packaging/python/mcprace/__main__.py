import sys

from mcprace import main

sys.exit(main())
