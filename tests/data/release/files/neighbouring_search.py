def find_path(maze, path):
    if len(path) > maze.steps or path[-1] == maze.door:
        return path if len(path) == maze.steps + 1 and path[-1] == maze.door else None
    onward = (find_path(maze, (*path, c)) for c in maze.neighbours(path[-1]) if c not in path)
    return next(filter(None, onward), None)
