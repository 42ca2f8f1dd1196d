"""The flags of each command. Nothing here imports more than argparse, since every start reads all of it."""
