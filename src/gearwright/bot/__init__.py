"""The Discord bot. Only `client` and `running` import discord.py."""
