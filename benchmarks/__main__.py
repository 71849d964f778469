from importlib import import_module

for name in "play", "odds", "scenes", "maps", "storeys", "support", "chains", "pictures", "web":
    print(f"\n## {name.title()}")
    import_module(f"benchmarks.{name}").main()
