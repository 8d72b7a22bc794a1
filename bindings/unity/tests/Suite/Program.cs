using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

/// <summary>Runs every public static method of the test classes, from the project's root.</summary>
internal static class Program
{
    public static void Check(bool holds, object seen = null, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"line {line} does not hold: {seen}");
    }

    public static void Near(double found, double wanted, [CallerLineNumber] int line = 0) => Check(Math.Abs(found - wanted) < 2e-3, $"{found} is not {wanted}", line);

    private static int Main()
    {
        var failures = 0;
        foreach (var test in new[] { typeof(CoreTests), typeof(CoreToolTests), typeof(UnityTests), typeof(ModelTests), typeof(EngineTests) }.SelectMany(suite => suite.GetMethods(BindingFlags.Public | BindingFlags.Static)))
        {
            try
            {
                UnityEngine.Engine.Reset();
                test.Invoke(null, null);
                Console.WriteLine($"{test.Name} ... ok");
            }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"{test.Name} ... FAILED\n{error.InnerException}");
                failures++;
            }
        }
        return failures;
    }
}
