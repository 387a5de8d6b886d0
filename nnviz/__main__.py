"""`python -m nnviz`"""

from nnviz.cli import main

main()
