def roll(generator, actions, bias):
    return actions[(generator.integers(len(actions)) + bias) % len(actions)]
