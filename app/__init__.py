"""tempter"""
