using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>Turns the motion of a sword or a finger into one strike for each object and swing.</summary>
    public sealed unsafe class Tracker : Handle
    {
        /// <summary>Slower motion cuts nothing: world units a second for a sword, and pixels for a finger.</summary>
        public Tracker(float minSpeed) : base(Create(minSpeed)) { }

        private Tracker(Created created) : base(created.Id) { }

        /// <summary>A type of its own, so that no number that is passed as a speed is taken for a handle.</summary>
        private struct Created { public ulong Id; }

        /// <summary>For input that is read in each frame, whether or not it has changed. A click cuts nothing, and a
        /// swing goes on through up to 0.06 seconds with no motion.</summary>
        public static Tracker Polled(float minSpeed)
        {
            Created created;
            Call.Check(Native.meshblade_tracker_create_polled(minSpeed, &created.Id));
            return new Tracker(created);
        }

        /// <summary>A polled tracker that gives the stroke that was really drawn, <paramref name="kerf"/> wide, and not the flat blade that fits it.</summary>
        public static Tracker Curved(float minSpeed, float kerf = 0)
        {
            Created created;
            Call.Check(Native.meshblade_tracker_create_curved(minSpeed, kerf, &created.Id));
            return new Tracker(created);
        }

        /// <summary>Whether a pointer that was pressed on one pixel, and is now on another, has gone too far to be a click.</summary>
        public static bool IsStroke(Vector2 pressed, Vector2 now) => Native.meshblade_is_stroke(pressed.X, pressed.Y, now.X, now.Y) != 0;

        private static ulong Create(float minSpeed)
        {
            ulong id;
            Call.Check(Native.meshblade_tracker_create(minSpeed, &id));
            return id;
        }

        /// <summary>How many wait to be planned.</summary>
        public int Strikes { get; internal set; }

        private void Note(int status, nuint* count)
        {
            Check(status);
            Strikes = (int)*count;
        }

        /// <summary>The sword's edge, this many seconds after the last call.</summary>
        public void Sword(NativeScene scene, Vector3 hilt, Vector3 tip, float seconds)
        {
            nuint count;
            var edge = stackalloc double[6] { hilt.X, hilt.Y, hilt.Z, tip.X, tip.Y, tip.Z };
            Note(Native.meshblade_tracker_sword(Id, scene.Id, edge, seconds, &count), &count);
        }

        /// <summary>The pixel that the finger is down on, this many seconds after the last call.</summary>
        public void Finger(NativeScene scene, in View view, Vector2 pixel, float seconds)
        {
            var (camera, count) = (view.Native, (nuint)0);
            Note(Native.meshblade_tracker_finger(Id, scene.Id, &camera, pixel.X, pixel.Y, seconds, &count), &count);
        }

        /// <summary>Ends the swing, as when the finger lifts or the sword is moved by a teleport.</summary>
        public void Lift(NativeScene scene)
        {
            nuint count;
            Note(Native.meshblade_tracker_lift(Id, scene.Id, &count), &count);
        }
    }
}
