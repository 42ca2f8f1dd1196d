import os

# Ray reads this when it is first imported, which another test may do before `connected` can set it.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
