using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Meshblade
{
    /// <summary>The uncut object that pieces come from, as a save names it.</summary>
    internal sealed class Origin
    {
        public readonly string Key, Name;
        private readonly Scene level;

        public Origin(string key, string name, Scene level) => (Key, Name, this.level) = (key, name, level);

        /// <summary>Its name, and where it starts, to a hundredth of a unit.</summary>
        public static string KeyOf(Transform uncut) => FormattableString.Invariant($"{uncut.name} at {Hundredths(uncut.position.x)} {Hundredths(uncut.position.y)} {Hundredths(uncut.position.z)}");

        public static void ForgetUnloaded(Dictionary<string, Origin> origins)
        {
            foreach (var gone in origins.Values.Where(origin => !origin.level.isLoaded).ToArray()) origins.Remove(gone.Key);
        }

        private static long Hundredths(float number) => (long)Math.Round(100.0 * number);
    }
}
