"""How to set up the bot, as the terminal tells it."""

TOKEN = "GEARWRIGHT_DISCORD_TOKEN"
STEPS = (
    "Install Gearwright with its extra, gearwright[discord]. In a clone: pipx install --force "
    "'.[discord]'",
    "At discord.com/developers/applications, press New Application and give it a name.",
    "Under Bot, press Reset Token and copy the token. Leave the privileged intents off.",
    f"Put the token in the environment variable {TOKEN}. On macOS or Linux: export {TOKEN}=... "
    f"In PowerShell: $env:{TOKEN}='...'",
    "Run 'gearwright discord', or 'gearwright serve --discord', and open the invitation link "
    "that it prints.",
    "In the channel where you play, type /table claim with your code, and then /table seat for "
    "each player.",
)
