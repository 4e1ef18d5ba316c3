def namer_for(config):
    return lambda text, crops: [0.0] * len(crops)
