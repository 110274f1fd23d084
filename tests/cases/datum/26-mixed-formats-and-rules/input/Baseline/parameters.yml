Retry: {defaultValue: 3, description: Attempts}
Channel: {defaultValue: stable}
