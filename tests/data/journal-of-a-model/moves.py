def successors(maze, cell):
    return list(maze.neighbours(cell))
